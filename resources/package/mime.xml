<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sluice-scenario">
    <comment>Sluice scenario</comment>
    <comment xml:lang="zh_CN">Sluice 场景</comment>
    <sub-class-of type="application/json"/>
    <icon name="sluice"/>
    <glob pattern="*.sluice"/>
  </mime-type>
</mime-info>
