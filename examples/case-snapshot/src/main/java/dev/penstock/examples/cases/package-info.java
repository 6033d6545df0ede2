/** Two made-up extracts, and a Spark job that joins them into a daily snapshot of open cases. */
@NullMarked
package dev.penstock.examples.cases;

import org.jspecify.annotations.NullMarked;
