<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tagwell</groupId>
    <artifactId>tagwell</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>tagwell-plugin-testkit</artifactId>
  <name>Tagwell plugin test kit</name>
  <description>What a plugin needs to test itself without a hub, and the contract that every destination inherits.</description>

  <dependencies>
    <dependency>
      <groupId>io.tagwell</groupId>
      <artifactId>tagwell-plugin-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><artifactId>maven-source-plugin</artifactId></plugin>
      <plugin><artifactId>maven-javadoc-plugin</artifactId></plugin>
    </plugins>
  </build>
</project>
