<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-groundplan-map">
    <comment>Groundplan map</comment>
    <icon name="groundplan"/>
    <glob pattern="*.groundplan"/>
  </mime-type>
  <mime-type type="application/x-groundplan-game">
    <comment>Groundplan game</comment>
    <icon name="groundplan"/>
    <glob pattern="*.groundplan-game"/>
  </mime-type>
  <mime-type type="application/x-groundplan-setup">
    <comment>Groundplan set-up</comment>
    <icon name="groundplan"/>
    <glob pattern="*.groundplan-setup"/>
  </mime-type>
</mime-info>
