/** The approvals, policy and audit commands. Start at {@code ApprovalsCommand}. */
@NullMarked
package dev.penstock.cli.internal.governance;

import org.jspecify.annotations.NullMarked;
