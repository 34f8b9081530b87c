<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>sluice.desktop</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>Sluice</name>
  <summary>See and tune rate limiters</summary>
  <summary xml:lang="zh_CN">观察和调优限流器</summary>
  <description>
    <p>
      Open an access log, run it through up to eight rate limiting policies side by side, in process or on a real
      Redis, and see why each request was allowed, delayed or rejected.
    </p>
    <ul>
      <li>Find the parameters that meet a target, and export them for nginx, Redis or a library</li>
      <li>Explain a client's 429s from the keys on a Redis server, with read-only access</li>
      <li>Teach the algorithms with offline lessons in English and Chinese</li>
    </ul>
  </description>
  <launchable type="desktop-id">sluice.desktop</launchable>
  <provides>
    <binary>sluice</binary>
    <binary>sluice-cli</binary>
    <mediatype>application/x-sluice-scenario</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
