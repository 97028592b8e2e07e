<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vicon-run">
    <comment>VICON Explorer run or project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="vicon-explorer"/>
    <glob pattern="*.vicon"/>
    <glob pattern="*.viconproj"/>
  </mime-type>
</mime-info>
