package dev.penstock.cli.internal.project;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.project.DefinitionEditor.EditResult;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The base of the {@code add-} commands: it finds the definition, and prints what was done. */
abstract class AddCommand extends BaseCommand implements Callable<Integer> {
  static final String DEFINITION =
      "The file, or its folder. Default: pipeline.yaml in or above the working folder.";

  /** Returns the definition that the caller named, if any. */
  abstract @Nullable Path named();

  abstract EditResult addTo(DefinitionFile file) throws InterruptedException;

  /** Names what is added, as in "the input orders". */
  abstract String subject(String asset);

  /** Says what is left for the caller to do. */
  abstract String next(EditResult added);

  @Override
  public final Integer call() throws InterruptedException {
    Path named = named();
    DefinitionFile file =
        named == null ? DefinitionFile.above(Path.of("")) : DefinitionFile.open(named);
    EditResult added = addTo(file);
    String subject = subject(added.asset());
    List<String> lines = new ArrayList<>();
    if (added.changed()) {
      lines.add("Added " + subject + " to " + file.path() + ".");
      added
          .created()
          .ifPresent(contract -> lines.add("Created " + contract + ", a draft to review."));
      lines.add(next(added));
    } else {
      lines.add(file.path() + " already has " + subject + ". Nothing was changed.");
    }
    print(
        new JsonObject()
            .with("definition", absolute(file.path()))
            .with("asset", added.asset())
            .with("changed", added.changed())
            .with("created", added.created().stream().map(AddCommand::absolute).toList()),
        lines.stream().map(SafeText::line).collect(joining("\n")));
    return ExitCode.OK.value();
  }

  private static String absolute(Path path) {
    return path.toAbsolutePath().normalize().toString();
  }
}
