#!/bin/bash
# The command line: separate compilation, what the options write, and files as editors save them.
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"

cp "$srcdir"/test/fc/project/* .
make -s FC="$MPIFC" MPIFC="$MPIFC"
./project >expected
rm project ./*.o ./*.mod
make -s FC="$fc" MPIFC="$MPIFC"
for ranks in 1 2 4; do
    same_as_serial $ranks project
done

mkdir 'a folder' modules
# shellcheck disable=SC2016 # the dollar is part of the name
cp field.F90 'a folder/it'\''s $here.F90'
rm field.mod field.hpfmod
"$fc" -DSIZE=9 -Jmodules -c 'a folder'/* -o field.o
"$fc" -w -I modules --emit --listing=json main.f90 field.o plain.o scale.o -o project
same_as_serial 3 project
grep -q hpff_ main.hpf.f90 || fail "--emit kept no translation"
python3 - <<'END'
import json
notes = json.load(open("main.json"))
assert any(n["line"] == 6 and n["outcome"] == "parallel" for n in notes), notes
END

# A byte order mark, CRLF, tabs and a last line without its end change nothing.
"$fc" --translate-only scale.f
mv scale.hpf.f90 clean
{ printf '\xef\xbb\xbf' && sed 's/^      /\t/; s/$/\r/' scale.f | head -c -2; } >saved
mv saved scale.f
"$fc" --translate-only scale.f
diff clean scale.hpf.f90 || fail "a file saved on Windows is translated otherwise"

# What HPF programs do and the standard forbids, among it a call that lacks its interface.
cat >lax.f <<'END'
      program lax
      implicit none
      use hpf_library
      integer m = 3
      integer a(10), i
      integer i
!hpf$ distribute a(cyclic)
      forall (i = 1:10) a(i) = m * i
      call total(a)
      end
      extrinsic (hpf) subroutine total(v)
      integer v(:)
      print '(2i5)', size(v), sum(v)
      end
END
echo '   10  165' >expected
"$fc" -w lax.f -o lax
same_as_serial 3 lax
