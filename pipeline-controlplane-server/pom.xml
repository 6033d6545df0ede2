<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.penstock</groupId>
    <artifactId>pipeline-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pipeline-controlplane-server</artifactId>
  <description>The store over HTTP, with its scheduler and console. The command carries it; no job does.</description>

  <properties>
    <module.name>dev.penstock.server</module.name>
    <unpublished>false</unpublished>
    <jte.version>3.2.5</jte.version>
    <!-- Spark's tests run meanwhile and keep the cores busy, so a second JVM would only add its start. -->
    <test.forks>1</test.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-controlplane-client</artifactId>
    </dependency>
    <!-- To finish publications, read the contracts of what is deployed, and deliver lineage. -->
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-boundary-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-quality-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-lineage-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
      <version>7.3.0</version>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.1.0</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>1.18.0</version>
      <exclusions>
        <!-- 2 MB for the protobuf format. The server answers only in text. -->
        <exclusion>
          <groupId>io.prometheus</groupId>
          <artifactId>prometheus-metrics-exposition-formats</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>1.10.0</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>gg.jte</groupId>
      <artifactId>jte-runtime</artifactId>
      <version>${jte.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- After the compiler, so that its checks do not meet generated code. -->
      <plugin>
        <groupId>gg.jte</groupId>
        <artifactId>jte-maven-plugin</artifactId>
        <version>${jte.version}</version>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>precompile</goal>
            </goals>
            <configuration>
              <sourceDirectory>${project.basedir}/src/main/jte</sourceDirectory>
              <targetDirectory>${project.build.outputDirectory}</targetDirectory>
              <packageName>dev.penstock.server.internal.console.jte</packageName>
              <contentType>Html</contentType>
              <trimControlStructures>true</trimControlStructures>
              <keepGeneratedSourceFiles>false</keepGeneratedSourceFiles>
              <compileArgs>
                <arg>--release</arg>
                <arg>${maven.compiler.release}</arg>
                <arg>-proc:none</arg>
              </compileArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Left out with the tests, so that ./pipeline does not build them. -->
    <profile>
      <id>test-dependencies</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.penstock</groupId>
          <artifactId>pipeline-testkit</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.penstock</groupId>
          <artifactId>pipeline-testkit</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.penstock</groupId>
          <artifactId>test-support</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.networknt</groupId>
          <artifactId>json-schema-validator</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.seleniumhq.selenium</groupId>
          <artifactId>selenium-chrome-driver</artifactId>
          <version>4.53.0</version>
          <scope>test</scope>
          <exclusions>
            <!-- It would download browsers and report its use. The tests take those on PATH. -->
            <exclusion>
              <groupId>org.seleniumhq.selenium</groupId>
              <artifactId>selenium-manager</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
