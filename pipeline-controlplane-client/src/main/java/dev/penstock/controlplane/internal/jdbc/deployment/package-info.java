@NullMarked
package dev.penstock.controlplane.internal.jdbc.deployment;

import org.jspecify.annotations.NullMarked;
