<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out what plugins are built against as a Maven repository. Maven's own deploy refuses to run offline. -->
<project default="repository" xmlns:if="ant:if">
  <property name="checkout" location="../.."/>
  <property name="repository" location="${project.build.directory}/repository"/>

  <!-- Maven never fetches a file's name twice, so each build of a snapshot needs a name of its own. -->
  <tstamp>
    <format property="built" pattern="yyyyMMdd.HHmmss" timezone="UTC" locale="en"/>
    <format property="updated" pattern="yyyyMMddHHmmss" timezone="UTC" locale="en"/>
  </tstamp>
  <condition property="snapshot"><contains string="${project.version}" substring="-SNAPSHOT"/></condition>
  <loadresource property="revision">
    <string value="${project.version}"/>
    <filterchain><replacestring from="SNAPSHOT" to="${built}-1"/></filterchain>
  </loadresource>

  <macrodef name="publish">
    <attribute name="artifact"/>
    <attribute name="module"/>
    <sequential>
      <local name="folder"/>
      <property name="folder" location="${repository}/io/tagwell/@{artifact}/${project.version}"/>
      <copy file="${checkout}/@{module}/pom.xml" tofile="${folder}/@{artifact}-${revision}.pom"/>
      <copy todir="${folder}">
        <fileset dir="${checkout}/@{module}" includes="target/@{artifact}-${project.version}*.jar"/>
        <globmapper from="target/@{artifact}-${project.version}*" to="@{artifact}-${revision}*" handledirsep="true"/>
      </copy>
      <echoxml file="${folder}/maven-metadata.xml" if:set="snapshot">
        <metadata>
          <groupId>io.tagwell</groupId>
          <artifactId>@{artifact}</artifactId>
          <version>${project.version}</version>
          <versioning>
            <snapshot><timestamp>${built}</timestamp><buildNumber>1</buildNumber></snapshot>
            <lastUpdated>${updated}</lastUpdated>
          </versioning>
        </metadata>
      </echoxml>
    </sequential>
  </macrodef>

  <target name="repository">
    <delete dir="${repository}"/>
    <publish artifact="tagwell" module="."/>
    <publish artifact="tagwell-plugin-api" module="plugin-api"/>
    <publish artifact="tagwell-plugin-runtime" module="plugin-runtime"/>
    <publish artifact="tagwell-plugin-testkit" module="plugin-testkit"/>
    <checksum algorithm="SHA-1" fileext=".sha1"><fileset dir="${repository}"/></checksum>
  </target>
</project>
