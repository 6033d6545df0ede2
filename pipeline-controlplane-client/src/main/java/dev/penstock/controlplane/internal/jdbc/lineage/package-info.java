@NullMarked
package dev.penstock.controlplane.internal.jdbc.lineage;

import org.jspecify.annotations.NullMarked;
