<?xml version="1.0" encoding="UTF-8"?>
<!-- The directory that goes on a Connect worker's plugin.path. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>starloom-connectors</baseDirectory>
  <files>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <!-- The worker has its own. -->
      <excludes>
        <exclude>org.apache.kafka:*</exclude>
        <exclude>org.slf4j:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
