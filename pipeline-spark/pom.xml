<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.penstock</groupId>
    <artifactId>pipeline-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>pipeline-spark</artifactId>
  <description>Spark reads, staged writes and checks, for Spark 3.5 and 4.</description>

  <properties>
    <module.name>dev.penstock.spark</module.name>
    <unpublished>false</unpublished>
    <commons-compress.version>1.26.2</commons-compress.version>
    <commons-lang3.version>3.14.0</commons-lang3.version>
    <!-- Each JVM would warm Spark up anew. -->
    <test.forks>1</test.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-runtime-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-boundary-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-quality-core</artifactId>
    </dependency>
    <!-- Built against the oldest Spark. No Scala collection is used, so one jar serves both. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${spark.scala}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-${spark.line}_${spark.scala}</artifactId>
      <version>${iceberg.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${spark.jvm}</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Left out with the tests, since the jars of other modules' tests are then not built. -->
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
          <artifactId>pipeline-quality-core</artifactId>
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
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <scope>test</scope>
        </dependency>
        <!-- The crash suite's PostgreSQL cannot be unpacked with Spark 3.5's versions. -->
        <dependency>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-compress</artifactId>
          <version>${commons-compress.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-lang3</artifactId>
          <version>${commons-lang3.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <!-- This module's tests on Spark 4. -->
    <profile>
      <id>spark4</id>
      <properties>
        <spark.version>${spark4.version}</spark.version>
        <spark.line>4.1</spark.line>
        <spark.scala>2.13</spark.scala>
        <commons-compress.version>1.28.0</commons-compress.version>
        <commons-lang3.version>3.19.0</commons-lang3.version>
      </properties>
    </profile>
    <!-- Also the tests on S3, for Spark 3.5's Hadoop. -->
    <profile>
      <id>s3</id>
      <activation>
        <property>
          <name>penstock.weed</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-aws</artifactId>
          <version>3.3.4</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <!-- Every case of the crash suite, in place of a slice. -->
    <profile>
      <id>crash</id>
      <properties>
        <excludedGroups />
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <penstock.crash.cases>100000</penstock.crash.cases>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
