<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tagwell</groupId>
    <artifactId>tagwell</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>tagwell-benchmarks</artifactId>
  <name>Tagwell benchmarks</name>
  <description>Measures the built distribution, with the black-box tests' harness. Start them with ./run here.</description>

  <dependencies>
    <dependency>
      <groupId>io.tagwell</groupId>
      <artifactId>tagwell-integration-tests</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.tagwell</groupId>
      <artifactId>tagwell-mqtt-client</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.tagwell</groupId>
      <artifactId>tagwell-plugin-sql</artifactId>
      <type>test-jar</type>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>org.postgresql</groupId><artifactId>postgresql</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-api</artifactId></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.service.component.annotations</artifactId></dependency>
    <dependency><groupId>biz.aQute.bnd</groupId><artifactId>biz.aQute.bndlib</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><scope>compile</scope></dependency>
    <dependency><groupId>org.awaitility</groupId><artifactId>awaitility</artifactId><scope>compile</scope></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-api</artifactId></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>2.0.20</version></dependency>
    <dependency><groupId>org.eclipse.tahu</groupId><artifactId>tahu-core</artifactId></dependency>
    <dependency><groupId>com.google.protobuf</groupId><artifactId>protobuf-java</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-kafka</artifactId><type>test-jar</type></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-testkit</artifactId></dependency>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><scope>runtime</scope></dependency>
    <dependency><groupId>org.questdb</groupId><artifactId>questdb</artifactId><version>9.3.4</version><scope>runtime</scope></dependency>
    <dependency>
      <groupId>io.tagwell</groupId>
      <artifactId>tagwell-historian-store</artifactId>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-commons</artifactId></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
