"""A module for each subcommand of `vicon`, named after it, with a `main(options)`.

Their arguments are in `cli.py`, which imports only the module that is asked for.
"""
