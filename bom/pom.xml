<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this must manage our jars and nothing else. -->
  <groupId>dev.penstock</groupId>
  <artifactId>pipeline-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of Penstock's jars.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-runtime-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-boundary-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-quality-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-controlplane-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-controlplane-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-lineage-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-lineage-shaded</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-kafka-broker</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-shaded</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.penstock</groupId>
        <artifactId>pipeline-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- Maven builds this module first, and looks here for the prefix of spotless:apply. -->
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
