package dev.penstock.cli;

import java.nio.file.Files;
import java.nio.file.Path;

/** Has the tests' many launches start from a class archive, as the command's script does. */
final class ClassArchive {
  /** Made on first use, from one run with a contract. */
  static final String OPTION = "-XX:SharedArchiveFile=" + train();

  private ClassArchive() {}

  private static Path train() {
    try {
      Path folder = Files.createTempDirectory(Workspace.TARGET, "archive");
      Path archive = folder.resolve("classes.jsa");
      archive.toFile().deleteOnExit();
      try (Workspace here = new Workspace(folder)) {
        here.write(
            "ids.odcs.yaml",
            "{apiVersion: v3.1.0, kind: DataContract, id: ids, version: 1.0.0, status: active,"
                + " schema: [{name: ids, properties: [{name: id, primaryKey: true}]}]}");
        here.script(
            "job",
            "printf 'id\\n1\\n' >\"$PIPELINE_OUTPUT_DIR/ids.csv\"\n",
            "outputs: [{asset: ids, partition_key: day, contract: ids.odcs.yaml}]");
        String jar = Workspace.TARGET.resolve("pipeline-cli.jar").toString();
        here.start(
                here.java(
                    "-XX:ArchiveClassesAtExit=" + archive,
                    "-jar",
                    jar,
                    "run",
                    "job.yaml",
                    "--date=2026-07-03",
                    "--json"))
            .finish()
            .exits(0);
      }
      return archive;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
