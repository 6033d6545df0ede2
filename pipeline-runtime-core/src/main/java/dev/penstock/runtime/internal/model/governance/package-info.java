/** The records of policy, approvals, deployments, backfills and the audit log. */
@NullMarked
package dev.penstock.runtime.internal.model.governance;

import org.jspecify.annotations.NullMarked;
