package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Approvals;
import java.util.List;
import java.util.Optional;

/** The remote form of {@link Approvals}, whose lists come in pages. */
public interface ApprovalCalls extends Approvals {
  /** Lists approvals, newest first. */
  ResultPage<Approval> page(boolean pending, Optional<String> cursor, int limit);

  @Override
  default List<Approval> pending(int limit) {
    return ResultPage.first(limit, (cursor, size) -> page(true, cursor, size));
  }

  @Override
  default List<Approval> list(int limit) {
    return ResultPage.first(limit, (cursor, size) -> page(false, cursor, size));
  }
}
