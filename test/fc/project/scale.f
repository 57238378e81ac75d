C     No caller has an interface for this, and its mapping differs.
      SUBROUTINE SCALE(V, N, K)
      IMPLICIT NONE
      INTEGER N, K, V(N, N), I, J
CHPF$ DISTRIBUTE V(*, CYCLIC)
      DO 10 J = 1, N
      DO 10 I = 1, N
   10 V(I, J) = K * V(I, J) + I
      END
