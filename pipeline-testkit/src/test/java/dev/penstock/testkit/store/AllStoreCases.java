package dev.penstock.testkit.store;

import dev.penstock.testkit.StoreContract;
import dev.penstock.testkit.store.alert.AlertDeliveryCases;
import dev.penstock.testkit.store.alert.OverdueAlertCases;
import dev.penstock.testkit.store.alert.RunAlertCases;
import dev.penstock.testkit.store.alert.StreamAlertCases;
import dev.penstock.testkit.store.asset.AssetGraphCases;
import dev.penstock.testkit.store.asset.AssetStateCases;
import dev.penstock.testkit.store.asset.ExplainCases;
import dev.penstock.testkit.store.asset.GateCases;
import dev.penstock.testkit.store.asset.InvalidationCases;
import dev.penstock.testkit.store.asset.LocationCases;
import dev.penstock.testkit.store.asset.OwnershipCases;
import dev.penstock.testkit.store.asset.RankCases;
import dev.penstock.testkit.store.asset.WaitingOutputCases;
import dev.penstock.testkit.store.governance.ApprovalCases;
import dev.penstock.testkit.store.governance.AuditAndEventCases;
import dev.penstock.testkit.store.governance.DefinitionChangeCases;
import dev.penstock.testkit.store.governance.DeploymentCases;
import dev.penstock.testkit.store.governance.PolicyCases;
import dev.penstock.testkit.store.maintenance.ExportCases;
import dev.penstock.testkit.store.maintenance.PruneCases;
import dev.penstock.testkit.store.maintenance.PrunedKeyCases;
import dev.penstock.testkit.store.run.DeadLetterCases;
import dev.penstock.testkit.store.run.EffectCases;
import dev.penstock.testkit.store.run.InputCases;
import dev.penstock.testkit.store.run.RelaunchCases;
import dev.penstock.testkit.store.scheduling.BackfillApprovalCases;
import dev.penstock.testkit.store.scheduling.BackfillCases;
import dev.penstock.testkit.store.scheduling.CostCases;
import dev.penstock.testkit.store.scheduling.IsolatedBackfillCases;
import dev.penstock.testkit.store.scheduling.PauseCases;
import dev.penstock.testkit.store.scheduling.PoolCases;
import dev.penstock.testkit.store.scheduling.ScheduleCases;
import dev.penstock.testkit.store.stream.RestoredStepCases;
import dev.penstock.testkit.store.stream.StepCases;
import dev.penstock.testkit.store.stream.StreamExplainCases;
import dev.penstock.testkit.store.stream.StreamReaderCases;
import dev.penstock.testkit.store.stream.StreamRollbackCases;
import dev.penstock.testkit.store.stream.StreamRunCases;
import dev.penstock.testkit.store.stream.VisibleStepCases;
import org.junit.jupiter.api.Nested;

/** The published contract, and the cases for each of the store's features. */
public abstract class AllStoreCases extends StoreContract {
  @Nested
  class AssetStateTests extends AssetStateCases {}

  @Nested
  class AssetGraphTests extends AssetGraphCases {}

  @Nested
  class ExplainTests extends ExplainCases {}

  @Nested
  class GateTests extends GateCases {}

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
  class PauseTests extends PauseCases {}

  @Nested
  class PoolTests extends PoolCases {}

  @Nested
  class CostTests extends CostCases {}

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

  @Nested
  class RunAlertTests extends RunAlertCases {}

  @Nested
  class AlertDeliveryTests extends AlertDeliveryCases {}

  @Nested
  class OverdueAlertTests extends OverdueAlertCases {}

  @Nested
  class StepTests extends StepCases {}

  @Nested
  class VisibleStepTests extends VisibleStepCases {}

  @Nested
  class RestoredStepTests extends RestoredStepCases {}

  @Nested
  class StreamRunTests extends StreamRunCases {}

  @Nested
  class StreamReaderTests extends StreamReaderCases {}

  @Nested
  class StreamExplainTests extends StreamExplainCases {}

  @Nested
  class StreamAlertTests extends StreamAlertCases {}

  @Nested
  class StreamRollbackTests extends StreamRollbackCases {}
}
