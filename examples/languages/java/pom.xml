<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>platform</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <exec.mainClass>example.PlatformApp</exec.mainClass>
  </properties>

  <!-- What "npm run package:java" builds. -->
  <repositories>
    <repository>
      <id>built</id>
      <url>file://${project.basedir}/../../../dist/java</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>io.github.cdk-kube-perimeter</groupId>
      <artifactId>cdk-kube-perimeter</artifactId>
      <version>0.0.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.1.0</version>
      </plugin>
    </plugins>
  </build>
</project>
