/**
 * Requests for a second person's approval, and the grants that approving them gives. Start with
 * {@code ApprovalRepository}; {@code JdbcApprovalStore} approves and rejects.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.approval;

import org.jspecify.annotations.NullMarked;
