@NullMarked
package dev.penstock.controlplane.internal.jdbc.policy;

import org.jspecify.annotations.NullMarked;
