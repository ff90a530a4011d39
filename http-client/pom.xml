<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tagwell</groupId>
    <artifactId>tagwell</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>tagwell-http-client</artifactId>
  <name>Tagwell HTTP client</name>
  <description>HTTP requests for plugins: a plain library that they embed.</description>

  <dependencies>
    <dependency>
      <groupId>io.tagwell</groupId>
      <artifactId>tagwell-plugin-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <version>5.6.5</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
  </dependencies>
</project>
