/** Keeps the definitions that runs and deployments have used, and reads what is deployed. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.definition;

import org.jspecify.annotations.NullMarked;
