package dev.penstock.testkit;

import dev.penstock.testkit.internal.harness.StoreTestBase;
import dev.penstock.testkit.internal.store.asset.AssetGraphCases;
import dev.penstock.testkit.internal.store.asset.AssetStateCases;
import dev.penstock.testkit.internal.store.asset.ExplainCases;
import dev.penstock.testkit.internal.store.asset.GateCases;
import dev.penstock.testkit.internal.store.asset.InvalidationCases;
import dev.penstock.testkit.internal.store.asset.LocationCases;
import dev.penstock.testkit.internal.store.asset.OwnershipCases;
import dev.penstock.testkit.internal.store.asset.PublishCases;
import dev.penstock.testkit.internal.store.asset.RankCases;
import dev.penstock.testkit.internal.store.asset.WaitingOutputCases;
import dev.penstock.testkit.internal.store.governance.ApprovalCases;
import dev.penstock.testkit.internal.store.governance.AuditAndEventCases;
import dev.penstock.testkit.internal.store.governance.DefinitionChangeCases;
import dev.penstock.testkit.internal.store.governance.DeploymentCases;
import dev.penstock.testkit.internal.store.governance.PolicyCases;
import dev.penstock.testkit.internal.store.maintenance.ExportCases;
import dev.penstock.testkit.internal.store.maintenance.PruneCases;
import dev.penstock.testkit.internal.store.maintenance.PrunedKeyCases;
import dev.penstock.testkit.internal.store.run.DeadLetterCases;
import dev.penstock.testkit.internal.store.run.EffectCases;
import dev.penstock.testkit.internal.store.run.InputCases;
import dev.penstock.testkit.internal.store.run.LaunchCases;
import dev.penstock.testkit.internal.store.run.LeaseCases;
import dev.penstock.testkit.internal.store.run.RelaunchCases;
import dev.penstock.testkit.internal.store.run.SignalCases;
import dev.penstock.testkit.internal.store.scheduling.BackfillApprovalCases;
import dev.penstock.testkit.internal.store.scheduling.BackfillCases;
import dev.penstock.testkit.internal.store.scheduling.IsolatedBackfillCases;
import dev.penstock.testkit.internal.store.scheduling.ScheduleCases;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * What a store must do, as JUnit tests. Extend it to try the store on a database, pool or proxy of
 * your own. Some cases start JVMs on the test's own classpath and send them signals, so it needs a
 * POSIX system. Later versions may add cases.
 */
public abstract class StoreContract {
  /** Hands each nested group of cases the way to make a store, before its own set-up runs. */
  @RegisterExtension
  final BeforeEachCallback storeFactory =
      context -> {
        if (context.getRequiredTestInstance() instanceof StoreTestBase cases) {
          cases.useStores(this::newStore);
        }
      };

  protected StoreContract() {}

  /**
   * Makes a new, empty store.
   *
   * @param folder empty, and deleted after the test
   */
  protected abstract StoreFixture newStore(Path folder);

  @Nested
  class AssetStateTests extends AssetStateCases {}

  @Nested
  class AssetGraphTests extends AssetGraphCases {}

  @Nested
  class ExplainTests extends ExplainCases {}

  @Nested
  class LaunchTests extends LaunchCases {}

  @Nested
  class LeaseTests extends LeaseCases {}

  @Nested
  class SignalTests extends SignalCases {}

  @Nested
  class GateTests extends GateCases {}

  @Nested
  class PublishTests extends PublishCases {}

  @Nested
  class OwnershipTests extends OwnershipCases {}

  @Nested
  class InputTests extends InputCases {}

  @Nested
  class PolicyTests extends PolicyCases {}

  @Nested
  class DefinitionChangeTests extends DefinitionChangeCases {}

  @Nested
  class ApprovalTests extends ApprovalCases {}

  @Nested
  class DeploymentTests extends DeploymentCases {}

  @Nested
  class ScheduleTests extends ScheduleCases {}

  @Nested
  class BackfillTests extends BackfillCases {}

  @Nested
  class IsolatedBackfillTests extends IsolatedBackfillCases {}

  @Nested
  class BackfillApprovalTests extends BackfillApprovalCases {}

  @Nested
  class EffectTests extends EffectCases {}

  @Nested
  class DeadLetterTests extends DeadLetterCases {}

  @Nested
  class AuditAndEventTests extends AuditAndEventCases {}

  @Nested
  class PruneTests extends PruneCases {}

  @Nested
  class ExportTests extends ExportCases {}

  @Nested
  class RankTests extends RankCases {}

  @Nested
  class LocationTests extends LocationCases {}

  @Nested
  class WaitingOutputTests extends WaitingOutputCases {}

  @Nested
  class RelaunchTests extends RelaunchCases {}

  @Nested
  class PrunedKeyTests extends PrunedKeyCases {}

  @Nested
  class InvalidationTests extends InvalidationCases {}
}
