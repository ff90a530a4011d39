/** A disk that can be filled, failed and power-cut. It runs inside the hub under test, so it uses only the JDK and the file layer. */
package io.tagwell.it.faults.disk;
