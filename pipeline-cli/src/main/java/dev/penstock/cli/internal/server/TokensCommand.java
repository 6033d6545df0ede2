package dev.penstock.cli.internal.server;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tokens", description = "Make, list and revoke the tokens that a server accepts.")
public final class TokensCommand extends BaseCommand {
  @Command(name = "create", description = "Make a token, and print it this once.")
  void create(
      @Parameters(
              paramLabel = "NAME",
              description = "Who or what it is for: the actor in the audit log.")
          String name,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              required = true,
              description = "reader, worker, approver or admin.")
          AccessToken.Role role,
      @Option(
              names = "--pipeline",
              paramLabel = "GLOB",
              description = "Limit it to these pipelines, such as 'billing-*'; may be repeated.")
          @Nullable List<String> pipelines) {
    TokenScope scope = new TokenScope(requireNonNullElse(pipelines, List.of()));
    String secret = AccessToken.newSecret();
    RuntimeStore store = session().newOrExistingStore();
    AccessToken token =
        StoreRetry.briefly(
            () -> store.tokens().create(name, role, scope, UniqueIds.digest(secret)));
    if (!session().isJson()) {
      System.err.println(
          "Made the token %s for %s, as %s of %s pipelines. It cannot be shown again."
              .formatted(token.id(), name, role.word(), scope));
    }
    print(view(token).with("token", secret), secret);
  }

  @Command(name = "list", description = "List tokens, without their secrets.")
  void list() {
    print(store().tokens().list());
  }

  @Command(name = "revoke", description = "Make a token useless, at once and on every server.")
  void revoke(
      @Parameters(
              paramLabel = "NAME|ID",
              description = "One token's id, or a name for all that have it.")
          String nameOrId,
      @Option(
              names = "--reason",
              paramLabel = "TEXT",
              defaultValue = NO_REASON,
              description = "For the audit log.")
          String reason) {
    // The secret is accepted too, since whoever finds a leaked token may know nothing else.
    String named =
        AccessToken.isSecret(nameOrId) ? AccessToken.idOf(UniqueIds.digest(nameOrId)) : nameOrId;
    print(store().tokens().revoke(named, reason));
  }

  private void print(List<AccessToken> tokens) {
    TextTable table = new TextTable("ID", "NAME", "ROLE", "PIPELINES", "CREATED", "BY", "REVOKED");
    for (AccessToken token : tokens) {
      table.add(
          token.id(),
          token.name(),
          token.role().word(),
          token.scope().toString(),
          token.createdAt(),
          token.createdBy(),
          token.revokedAt());
    }
    print(
        tokens.stream().map(TokensCommand::view).toList(),
        table.render("There are no tokens. Make one: pipeline tokens create NAME --role admin"));
  }

  private static JsonObject view(AccessToken token) {
    return new JsonObject()
        .with("id", token.id())
        .with("name", token.name())
        .with("role", token.role())
        .with("pipelines", token.scope().pipelines())
        .with("createdBy", token.createdBy())
        .with("createdAt", token.createdAt())
        .with("revokedAt", token.revokedAt());
  }
}
