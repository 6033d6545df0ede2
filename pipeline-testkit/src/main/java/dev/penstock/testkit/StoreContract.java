package dev.penstock.testkit;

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

/**
 * What a store must do, as JUnit tests. Extend it to try the store on a database, pool or proxy of
 * your own. Some cases start JVMs on the test's own classpath and send them signals, so it needs a
 * POSIX system. Later versions may add cases.
 */
public abstract class StoreContract {
  protected StoreContract() {}

  /**
   * Makes a new, empty store.
   *
   * @param folder empty, and deleted after the test
   */
  protected abstract StoreFixture newStore(Path folder);

  @Nested
  class AssetStateTests extends AssetStateCases {
    AssetStateTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class AssetGraphTests extends AssetGraphCases {
    AssetGraphTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class ExplainTests extends ExplainCases {
    ExplainTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class LaunchTests extends LaunchCases {
    LaunchTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class LeaseTests extends LeaseCases {
    LeaseTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class SignalTests extends SignalCases {
    SignalTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class GateTests extends GateCases {
    GateTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class PublishTests extends PublishCases {
    PublishTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class OwnershipTests extends OwnershipCases {
    OwnershipTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class InputTests extends InputCases {
    InputTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class PolicyTests extends PolicyCases {
    PolicyTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class DefinitionChangeTests extends DefinitionChangeCases {
    DefinitionChangeTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class ApprovalTests extends ApprovalCases {
    ApprovalTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class DeploymentTests extends DeploymentCases {
    DeploymentTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class ScheduleTests extends ScheduleCases {
    ScheduleTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class BackfillTests extends BackfillCases {
    BackfillTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class IsolatedBackfills extends IsolatedBackfillCases {
    IsolatedBackfills() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class BackfillApprovals extends BackfillApprovalCases {
    BackfillApprovals() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class EffectTests extends EffectCases {
    EffectTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class DeadLetters extends DeadLetterCases {
    DeadLetters() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class AuditAndEventTests extends AuditAndEventCases {
    AuditAndEventTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class PruneTests extends PruneCases {
    PruneTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class ExportTests extends ExportCases {
    ExportTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class RankTests extends RankCases {
    RankTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class LocationTests extends LocationCases {
    LocationTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class WaitingOutput extends WaitingOutputCases {
    WaitingOutput() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class RelaunchTests extends RelaunchCases {
    RelaunchTests() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class PrunedKeys extends PrunedKeyCases {
    PrunedKeys() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class InvalidationTests extends InvalidationCases {
    InvalidationTests() {
      super(StoreContract.this::newStore);
    }
  }
}
