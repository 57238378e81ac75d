C     The habits of older programs: fixed form, COMMON, DATA, labels
C     and implicit types.
      PROGRAM OLD
      INCLUDE 'old.inc'
      DIMENSION TABLE(6), HIST(0:4)
      DOUBLE PRECISION DSUM
      INTEGER SIZE, MAX
CHPF$ DISTRIBUTE TABLE(CYCLIC)
      DATA TABLE /3*1.5, 2.0, 2*4./
      SQ(X) = X*X + OFFSET
      OFFSET = 1
      SIZE = 3
      MAX = 2
      DO 10 J = 1, N
      DO 10 I = 1, N
         A(I,J) = MOD(I*J, 7) + SQ(REAL(SIZE))
         IF (I .EQ. J) GO TO 10
         A(I,J) = A(I,J)
     &          + MAX
   10 CONTINUE
      CALL RE LAX (4)
      DSUM = 0
      DO20J=1,N
         DO 20 I=1,N
   20 DSUM = DSUM + A(I,J)*B(I,J)
      WRITE (*,100) DSUM, I, J, TABLE, W
  100 FORMAT (5H SUM=, F12.2, 2I4/ 6F5.1/ (10F5.1))
      K = 0
   30 K = K + 1
      IF (A(K,2) - 14) 30, 40, 30
   40 GO TO (50, 60), NINT(W(2))
   50 STOP 'wrong'
   60 DO 70 J = 1, N
         DO 65 I = 1, N
            IF (A(I,J) .GT. 17.5) GOTO 80
   65    CONTINUE
   70 CONTINUE
   80 PRINT *, K, I, J
      DO 90 I = 0, 4
   90 HIST(I) = B(I+1,I+2)
	PRINT '(5F8.2)',
	1 HIST
      END

      SUBROUTINE RELAX(STEPS)
      INTEGER STEPS
      INCLUDE 'old.inc'
      DO 20 IT = 1, STEPS
*HPF$ INDEPENDENT
         DO 10 J = 2, N-1
         DO 10 I = 2, N-1
   10    B(I,J) = (A(I-1,J)+A(I+1,J)+B(I,J)+A(I,J+1))/4 + W(J)
   20 CONTINUE
      RETURN
      END

      BLOCK DATA
      INCLUDE 'old.inc'
      DATA W /1., 2., 18*0.5/, B /400*0/
      END
