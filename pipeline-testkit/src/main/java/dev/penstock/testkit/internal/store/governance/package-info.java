/**
 * The store contract's cases for deployments, policy, approvals and the audit trail. Start at
 * PolicyCases.
 */
@NullMarked
package dev.penstock.testkit.internal.store.governance;

import org.jspecify.annotations.NullMarked;
