package dev.penstock.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.json.Views;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.AuditEntry;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline audit}. */
@Command(name = "audit", description = "List who changed what, newest first.")
final class AuditCommand implements Runnable {
  @ParentCommand private @Nullable Main main;

  @Parameters(arity = "0..1", paramLabel = "SUBJECT", description = "Only this run id or asset.")
  private Optional<String> subject = Optional.empty();

  @Option(names = "--limit", paramLabel = "N", description = "Default: 50.")
  private int limit = 50;

  @Override
  public void run() {
    Session session = requireNonNull(main).session();
    session.withStore(
        store -> {
          List<AuditEntry> entries =
              subject
                  .map(one -> store.audit().list(one, limit))
                  .orElseGet(() -> store.audit().list(limit));
          Table table = new Table("TIME", "ACTOR", "ACTION", "SUBJECT", "DETAIL");
          for (AuditEntry entry : entries) {
            table.add(
                entry.at(),
                entry.actor() + (entry.actorVerified() ? "" : " (unverified)"),
                entry.action(),
                entry.subject(),
                Plain.shorten(entry.detail(), 120));
          }
          session.print(
              entries.stream().map(Views::auditEntry).toList(), table.render("No entries.", limit));
        });
  }
}
