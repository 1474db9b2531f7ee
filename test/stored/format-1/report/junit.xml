<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="sitecensus" tests="3" failures="1" errors="0" skipped="0" time="0.154">
  <testsuite name="dead links" tests="1" failures="1" errors="0" skipped="0" timestamp="2026-12-31T09:37:02">
    <testcase classname="dead links" name="http://site.localhost/news.html" time="0">
      <failure message="404 Not found, linked from 1 page">The server answered with an error status.
Dead since 2026-12-31T09:37:02.777Z
http://site.localhost/ line 1: go</failure>
    </testcase>
  </testsuite>
  <testsuite name="broken fragments" tests="1" failures="0" errors="0" skipped="0" timestamp="2026-12-31T09:37:02">
    <testcase classname="broken fragments" name="no broken fragments" time="0"/>
  </testsuite>
  <testsuite name="malformed links" tests="1" failures="0" errors="0" skipped="0" timestamp="2026-12-31T09:37:02">
    <testcase classname="malformed links" name="no malformed links" time="0"/>
  </testsuite>
</testsuites>
