<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.penstock</groupId>
    <artifactId>spark-matrix</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>spark-consumer-4.1</artifactId>
  <description>A user's build on Spark 4.1.</description>

  <!-- Ours come first, so that their dependencies win each tie with Spark's. -->
  <dependencies>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-spark</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-controlplane-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-lineage-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark4.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>../consumer-3.5/src/test/java</testSourceDirectory>
  </build>
</project>
