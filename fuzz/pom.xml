<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tagwell</groupId>
    <artifactId>tagwell</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>tagwell-fuzz</artifactId>
  <name>Tagwell fuzz targets</name>
  <description>Jazzer targets, each in its parser's package. In one module, they share one JVM and one agent.</description>

  <dependencies>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-api</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-runtime</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-testkit</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-mqtt-client</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-http-client</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-kafka</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-snowflake</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-sparkplug</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-sql</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-historian-store</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-engine</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-broker</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-launcher</artifactId><scope>test</scope></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-historian-store</artifactId><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>com.code-intelligence</groupId><artifactId>jazzer-junit</artifactId><version>0.30.0</version><scope>test</scope></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>2.0.20</version><scope>test</scope></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <!-- For ./run here. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>fill-embed</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>write-class-path</id>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration><outputFile>${project.build.directory}/class-path</outputFile></configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
