<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tagwell</groupId>
    <artifactId>tagwell</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tagwell-distribution</artifactId>
  <packaging>pom</packaging>
  <name>Tagwell distribution</name>
  <description>The archive that users install.</description>

  <!--
    Exactly these jars are shipped; what they depend on is not, unless it is listed too.
    To ship a module or a library bundle, add one line here, and its symbolic name to cnf/tagwell.bndrun.
    A tagwell-plugin-<name> goes to plugins/ and anything else to bundles/. The launcher works out the start order.
  -->
  <dependencies>
    <!-- console/ -->
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-console</artifactId><version>${project.version}</version><type>pom</type><scope>provided</scope></dependency>

    <!-- plugins/ -->
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-snowflake</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-http</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-kafka</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-mqtt</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-sparkplug</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-sql</artifactId></dependency>

    <!-- bundles/ -->
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-api</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-plugin-runtime</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-historian-store</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-engine</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-broker</artifactId></dependency>
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-rest</artifactId></dependency>
    <dependency><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.scr</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-annotations</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.dataformat</groupId><artifactId>jackson-dataformat-csv</artifactId></dependency>
    <dependency><groupId>com.h2database</groupId><artifactId>h2</artifactId></dependency>
    <dependency><groupId>org.bouncycastle</groupId><artifactId>bcpkix-jdk18on</artifactId></dependency>
    <dependency><groupId>org.bouncycastle</groupId><artifactId>bcprov-jdk18on</artifactId></dependency>
    <dependency><groupId>org.bouncycastle</groupId><artifactId>bcutil-jdk18on</artifactId></dependency>

    <!-- demo/ -->
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-demo</artifactId></dependency>

    <!-- lib/, as src/main/assembly/contents.xml lists them -->
    <dependency><groupId>io.tagwell</groupId><artifactId>tagwell-launcher</artifactId></dependency>
    <dependency><groupId>org.apache.felix</groupId><artifactId>org.apache.felix.framework</artifactId></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.service.component</artifactId></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.util.function</artifactId></dependency>
    <dependency><groupId>org.osgi</groupId><artifactId>org.osgi.util.promise</artifactId></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>jul-to-slf4j</artifactId></dependency>
    <dependency><groupId>ch.qos.logback</groupId><artifactId>logback-classic</artifactId></dependency>
    <dependency><groupId>ch.qos.logback</groupId><artifactId>logback-core</artifactId></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>remove-last-build</id>
            <phase>prepare-package</phase>
            <goals><goal>clean</goal></goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}</directory>
                  <includes>
                    <include>tagwell/bin/**</include>
                    <include>tagwell/bundles/**</include>
                    <include>tagwell/console/**</include>
                    <include>tagwell/demo/**</include>
                    <include>tagwell/docs/**</include>
                    <include>tagwell/lib/**</include>
                    <include>tagwell/plugins/**</include>
                    <include>tagwell-*.tar.gz</include>
                  </includes>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <configuration>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
        </configuration>
        <executions>
          <execution>
            <id>folder</id>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <finalName>tagwell</finalName>
              <descriptors><descriptor>src/main/assembly/folder.xml</descriptor></descriptors>
            </configuration>
          </execution>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <finalName>tagwell-${project.version}</finalName>
              <descriptors><descriptor>src/main/assembly/archive.xml</descriptor></descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>lint</id>
      <activation>
        <property><name>!quick</name></property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>biz.aQute.bnd</groupId>
            <artifactId>bnd-resolver-maven-plugin</artifactId>
            <version>7.3.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals><goal>verify</goal></goals>
                <configuration>
                  <bndruns><bndrun>${project.basedir}/../../cnf/tagwell.bndrun</bndrun></bndruns>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
