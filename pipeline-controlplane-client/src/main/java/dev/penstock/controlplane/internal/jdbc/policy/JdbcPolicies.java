package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.governance.StoredPolicy;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.Policies;
import dev.penstock.runtime.store.Policy;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies a new version of the policy, and lists the earlier ones. */
public record JdbcPolicies(StoreDatabase database) implements Policies {

  private static final Policy DEFAULTS =
      new StoredPolicy(
          0, PolicyReader.DEFAULTS, Optional.empty(), Optional.empty(), Optional.empty());

  @Override
  public Policy current() {
    return history(1).get(0);
  }

  @Override
  public List<Policy> history(int limit) {
    return database.read(tx -> history(tx, RowLimit.checked(limit)));
  }

  @Override
  public Policy apply(String yaml, String reason) {
    NameRules.requireText("reason", reason);
    return database.change("policy", "policy", tx -> apply(tx, yaml, reason));
  }

  private static Policy apply(StoreTx tx, String yaml, String reason) {
    PolicyDocument rules = PolicyReader.read(yaml);
    DeploymentRepository.lock(tx);
    tx.lock("store", List.of("policy"));
    PoolNames.requireKept(
        rules, DeploymentRepository.all(tx).stream().map(StoredDeployment::spec).toList());
    Policy current = history(tx, 1).get(0);
    if (current.yaml().strip().equals(yaml.strip())) {
      return current;
    }
    int version = current.version() + 1;
    Optional<Instant> now = Optional.of(EpochMicros.toInstant(tx.now()));
    StoredPolicy next =
        new StoredPolicy(version, yaml, Optional.of(reason), Optional.of(tx.actor()), now);
    PolicyRepository.insert(tx, next, rules);
    AuditTrail.change(tx, "policy.applied", "policy", "version " + version + ": " + reason);
    return next;
  }

  private static List<Policy> history(StoreTx tx, int limit) {
    return Stream.concat(PolicyRepository.history(tx, limit).stream(), Stream.of(DEFAULTS))
        .limit(limit)
        .toList();
  }
}
