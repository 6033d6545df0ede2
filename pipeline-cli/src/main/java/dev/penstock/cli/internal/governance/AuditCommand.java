package dev.penstock.cli.internal.governance;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.AuditEntry;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "audit", description = "List who changed what, and what was refused, newest first.")
public final class AuditCommand extends BaseCommand implements Runnable {
  @Parameters(
      arity = "0..1",
      paramLabel = "SUBJECT",
      description =
          "Only this run, backfill, asset, or pipeline with its runs; or policy, or store.")
  private Optional<String> subject = Optional.empty();

  @Option(names = "--subject", paramLabel = "SUBJECT", description = "The same, as an option.")
  private Optional<String> namedSubject = Optional.empty();

  @Option(names = "--actor", paramLabel = "NAME", description = "Only what this one did.")
  private Optional<String> actor = Optional.empty();

  @Option(
      names = "--action",
      paramLabel = "ACTION",
      description = "Such as run.blocked, or all of one kind, such as refused.")
  private Optional<String> action = Optional.empty();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this day or time on; in UTC, unless it has an offset.")
  private Optional<String> since = Optional.empty();

  @Option(names = "--until", paramLabel = "TIME", description = "Before this day or time.")
  private Optional<String> until = Optional.empty();

  @Option(
      names = "--before",
      paramLabel = "ID",
      description = "Older than this entry, for the next page.")
  private Optional<Long> before = Optional.empty();

  @Option(names = "--limit", paramLabel = "N", description = "Default: 50.")
  private int limit = 50;

  @Override
  public void run() {
    if (subject.isPresent() && namedSubject.isPresent()) {
      throw PipelineException.invalid("Cannot list the entries of two subjects at once. Name one.");
    }
    List<AuditEntry> entries = narrowed(store().audit()).list(limit);
    TextTable table = new TextTable("ID", "TIME", "ACTOR", "ACTION", "SUBJECT", "DETAIL");
    for (AuditEntry entry : entries) {
      table.add(
          entry.id(),
          entry.at(),
          entry.actor() + (entry.isActorVerified() ? "" : " (unverified)"),
          entry.action(),
          entry.subject(),
          SafeText.shorten(entry.detail(), 120));
    }
    print(entries.stream().map(RunViews::auditEntry).toList(), table.render("No entries.", limit));
  }

  private Audit narrowed(Audit all) {
    Audit audit = subject.map(all::subject).orElse(all);
    audit = namedSubject.map(audit::subject).orElse(audit);
    audit = actor.map(audit::actor).orElse(audit);
    audit = action.map(audit::action).orElse(audit);
    audit =
        since.map(text -> TimeParser.instant(text, ZoneOffset.UTC)).map(audit::since).orElse(audit);
    audit =
        until.map(text -> TimeParser.instant(text, ZoneOffset.UTC)).map(audit::until).orElse(audit);
    return before.map(audit::before).orElse(audit);
  }
}
