/** Searches the audit log. {@code AuditTrail} in the package {@code db} writes it. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.audit;

import org.jspecify.annotations.NullMarked;
