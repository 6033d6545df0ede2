<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.penstock</groupId>
    <artifactId>pipeline-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>benchmarks-stream</artifactId>
  <description>The benchmark of streams on plain Kafka. It is not published.</description>

  <properties>
    <module.name>dev.penstock.benchmarks.stream</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-kafka-broker</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-controlplane-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-streams</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
