<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-segmarch">
    <comment>segmarch scene</comment>
    <sub-class-of type="text/plain"/>
    <icon name="segmarch"/>
    <glob pattern="*.seg"/>
  </mime-type>
</mime-info>
