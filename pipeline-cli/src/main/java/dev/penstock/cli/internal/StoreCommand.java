package dev.penstock.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.json.JsonObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline store}. */
@Command(name = "store", description = "Look after the store.")
final class StoreCommand {
  @ParentCommand private @Nullable Main main;

  @Command(name = "migrate", description = "Bring the store's format up to date.")
  void migrate() {
    Session session = requireNonNull(main).session();
    String done = session.settings().migrateStore();
    session.print(new JsonObject().with("message", done), done);
  }
}
