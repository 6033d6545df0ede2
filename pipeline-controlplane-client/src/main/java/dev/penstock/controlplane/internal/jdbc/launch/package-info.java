@NullMarked
package dev.penstock.controlplane.internal.jdbc.launch;

import org.jspecify.annotations.NullMarked;
