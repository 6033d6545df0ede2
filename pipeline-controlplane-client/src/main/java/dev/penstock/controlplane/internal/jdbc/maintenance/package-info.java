@NullMarked
package dev.penstock.controlplane.internal.jdbc.maintenance;

import org.jspecify.annotations.NullMarked;
