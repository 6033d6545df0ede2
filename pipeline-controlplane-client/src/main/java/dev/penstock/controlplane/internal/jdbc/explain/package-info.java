@NullMarked
package dev.penstock.controlplane.internal.jdbc.explain;

import org.jspecify.annotations.NullMarked;
