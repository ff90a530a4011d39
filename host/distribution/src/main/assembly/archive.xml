<?xml version="1.0" encoding="UTF-8"?>
<!-- The assembled folder. Its parts are named, so that a home which someone has made inside it stays out. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats><format>tar.gz</format></formats>
  <includeBaseDirectory>true</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>target/tagwell/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>target/tagwell</directory>
      <outputDirectory>.</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>*.md</include>
        <include>LICENSE</include>
        <include>THIRD-PARTY.txt</include>
        <include>sbom.cdx.json</include>
        <include>bundles/**</include>
        <include>console/**</include>
        <include>demo/**</include>
        <include>docs/**</include>
        <include>lib/**</include>
        <include>monitoring/**</include>
        <include>plugins/**</include>
        <include>repository/**</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
