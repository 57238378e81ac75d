C     Fixed form, compiled by itself: it maps its dummy argument.
      SUBROUTINE NEGATE(X)
      INTEGER X(8)
C$XMP NODES P(*)
*$xmp template t(8)
!$xmp distribute t(block)
!$xmp+ onto p
!$XMP ALIGN X(I) WITH T(I)
!$XMP SHADOW X(1)
!$XMP LOOP ON T(I)
      DO 10 I = 1, 8
   10 X(I) = -X(I)
!$XMP REFLECT (X)
      END
