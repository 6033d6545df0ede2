@NullMarked
package dev.penstock.controlplane.internal.jdbc.backfill;

import org.jspecify.annotations.NullMarked;
