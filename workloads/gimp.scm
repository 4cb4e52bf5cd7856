; Loads, changes and saves pictures. GIMP 3 renamed or reshaped the calls that differ below.
(define gimp-2? (char=? (string-ref (car (gimp-version)) 0) #\2))

(define (convert from to change)
  (let* ((image (car (if gimp-2? (gimp-file-load 1 from from) (gimp-file-load 1 from))))
         (layer (car (gimp-image-flatten image))))
    (change image layer)
    (if gimp-2? (gimp-file-save 1 image layer to to) (gimp-file-save 1 image to))
    (gimp-image-delete image)))

(define (convert-all count change)
  (when (> count 0)
    (let ((ending (string-append (number->string count) ".jpg")))
      (convert (string-append "in-" ending) (string-append "out-" ending) change))
    (convert-all (- count 1) change)))

(define (sharpen image layer)
  (if gimp-2?
      (plug-in-unsharp-mask 1 image layer 15.0 0.6 0)
      (gimp-drawable-merge-new-filter layer "gegl:unsharp-mask" 0 LAYER-MODE-REPLACE 1.0
                                      "std-dev" 15.0 "scale" 0.6)))
