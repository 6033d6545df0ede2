package dev.penstock.cli.internal.project;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Make a project that builds, runs and passes its test.")
public final class InitCommand extends BaseCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "Of the pipeline, and of its first output.")
  private String name = "";

  @Option(
      names = "--runtime",
      required = true,
      paramLabel = "KIND",
      converter = RuntimeConverter.class,
      description = JobRuntime.WORDS + ". The last four are streams.")
  private JobRuntime runtime = JobRuntime.JAVA_BATCH;

  @Option(names = "--stream", description = "With spark: make a stream, and not a batch job.")
  private boolean stream;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where to put it. Default: a folder of that name.")
  private @Nullable Path dir;

  @Option(
      names = "--owner",
      paramLabel = "TEXT",
      description = "Who answers for it. Default: your user name.")
  private String owner = System.getProperty("user.name");

  @Override
  public Integer call() throws URISyntaxException {
    NewProject project =
        new NewProject(
            name,
            stream ? runtime.asStream() : runtime,
            owner,
            InitCommand.class.getPackage().getImplementationVersion());
    Path folder = dir == null ? Path.of(name) : dir;
    List<NextSteps.ShellStep> steps =
        NextSteps.of(project, folder, sources(), LocalDate.now(ZoneOffset.UTC).minusDays(1));
    NewProject.CreatedFiles made = project.createIn(folder);

    StringBuilder text =
        new StringBuilder(
            "Created %s in %s:"
                .formatted(name, SafeText.line(folder.toAbsolutePath().normalize().toString())));
    made.created().forEach(file -> text.append("\n  ").append(file));
    made.kept().forEach(file -> text.append("\n  ").append(file).append(" (yours, kept)"));
    text.append("\n\nNext:");
    steps.forEach(
        step -> text.append("\n  # ").append(step.purpose()).append("\n  ").append(step.command()));
    print(
        new JsonObject()
            .with("pipeline", name)
            .with("runtime", runtime.word())
            .with("stream", project.runtime().isStream())
            .with("directory", folder.toAbsolutePath().normalize().toString())
            .with("created", made.created())
            .with("kept", made.kept())
            .with("next", steps),
        text.toString());
    return ExitCode.OK.value();
  }

  /** Returns Penstock's source folder, if this jar is still where the build put it. */
  private static Optional<Path> sources() throws URISyntaxException {
    Path jar =
        Path.of(InitCommand.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return Optional.of(jar.resolve("../../..").normalize())
        .filter(
            root ->
                Files.isRegularFile(root.resolve("mvnw"))
                    && Files.isRegularFile(root.resolve("pipeline")));
  }

  /** Picocli's own message would list the constants as Java spells them. */
  static final class RuntimeConverter implements CommandLine.ITypeConverter<JobRuntime> {
    @Override
    public JobRuntime convert(String word) {
      return Stream.of(JobRuntime.values())
          .filter(known -> known.word().equalsIgnoreCase(word))
          .findFirst()
          .orElseThrow(
              () ->
                  new CommandLine.TypeConversionException(
                      SafeText.quote(word) + " is not " + JobRuntime.WORDS));
    }
  }
}
