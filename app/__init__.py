"""The desktop application. It draws and takes commands; `vicon_core` does all the rest."""
